"""What the kernel knows of components: methods written by others, each with a manifest."""
