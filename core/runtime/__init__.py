"""Running slow work: jobs, the shelf, threads, the cluster and compiled kernels."""
