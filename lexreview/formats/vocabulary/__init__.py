"""The words and codes that the formats use."""
