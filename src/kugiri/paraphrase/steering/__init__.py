"""The paper's idea on a pretrained model: choose an order, let the model write the joints, and guard the result."""
