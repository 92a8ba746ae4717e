"""The social map: kernel PCA over personal and shared spaces."""
