"""DeepGLO and LSTNet. Only `support` can be imported without PyTorch."""
