"""All wordnets of a run as one graph of concepts, and the share of it that is held out."""
