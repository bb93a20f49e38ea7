"""Training the detectors. Only this package needs PyTorch, from the `train` extra."""
