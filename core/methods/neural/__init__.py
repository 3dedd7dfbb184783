"""DeepGLO and LSTNet. Only `support` may be imported without PyTorch."""
