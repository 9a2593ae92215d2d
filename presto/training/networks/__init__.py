"""The networks as torch has them, their examples, and the loop that trains them."""
