"""Finding what the cases miss: generated inputs, put to a port and to the kernel alike."""
