"""Archives, character sets and XML, whatever they hold."""
