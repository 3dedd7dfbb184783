"""Linear non-Gaussian acyclic models: ICA-LiNGAM and DirectLiNGAM."""
