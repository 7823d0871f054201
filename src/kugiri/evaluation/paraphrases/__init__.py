"""The measures of a paraphrase: its kind of change, its meaning and its fluency. No system calls them."""
