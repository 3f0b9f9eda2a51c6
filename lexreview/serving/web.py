"""The web server."""

import socket

import waitress
from django.core.wsgi import get_wsgi_application

THREADS = 8


def serve_web(listener: socket.socket) -> None:
    waitress.serve(get_wsgi_application(), sockets=[listener], threads=THREADS, ident="LexReview")
