"""Cross-lingual Neural Tensor Networks: strings and triples in, scored triples out."""
