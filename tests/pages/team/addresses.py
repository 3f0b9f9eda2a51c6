from django.urls import URLResolver, get_resolver


def addresses(resolver=None, prefix="", parameters=()):
    """Each pattern's full name, and the names of its parameters."""
    for entry in (resolver or get_resolver()).url_patterns:
        own = (*parameters, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from addresses(entry, prefix + f"{entry.namespace}:" * bool(entry.namespace), own)
        else:
            yield f"{prefix}{entry.name}", own
