"""The paper's idea on a pretrained model: choose an order, let the model fill the gaps, and guard the result."""
