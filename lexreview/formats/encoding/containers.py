"""Files inside .gz, .xz, .zip and .tar.*, told by their first bytes and unpacked within limits."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

from lexreview.formats.records import FormatError

MB = 1024 * 1024
MAX_FILE_BYTES = 512 * MB
MAX_UNPACKED_BYTES = 1024 * MB
MAX_MEMBERS = 10_000
# Wordnets shrink 5 to 30 times. The ratio refuses a bomb long before the size limit would.
MAX_RATIO = 200
RATIO_APPLIES_FROM = 64 * MB

_GZIP, _XZ, _ZIP = b"\x1f\x8b", b"\xfd7zXZ", b"PK"
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
    tarfile.TarError,
    RuntimeError,  # zipfile's word for a password
    ValueError,  # a name that is not text
    IndexError,  # an empty name
    OverflowError,
)


def _check_unpacked(unpacked: int, packed: int) -> None:
    limit = min(MAX_UNPACKED_BYTES, max(RATIO_APPLIES_FROM, packed * MAX_RATIO))
    if unpacked > limit:
        raise FormatError(
            f"it unpacks to more than {limit // MB:,} MB; the limit is "
            f"{MAX_UNPACKED_BYTES // MB:,} MB, or {MAX_RATIO} times the packed size"
        )


def _inflate(stream: IO[bytes] | io.BufferedIOBase, packed: IO[bytes]) -> bytes:
    buffer = io.BytesIO()
    while chunk := stream.read(4 * MB):
        buffer.write(chunk)
        _check_unpacked(buffer.tell(), packed.tell())
    return buffer.getvalue()


def check_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise FormatError(f"it is {size // MB:,} MB, over the limit of {limit // MB:,} MB")


def unpack(path: Path) -> dict[str, bytes]:
    """Each file by its name in the archive; a file that is no archive has the name ''."""
    try:
        if path.is_dir():
            return dict(_folder_members(path))
        size = path.stat().st_size
        check_size(size)
        with path.open("rb") as file:
            return _unpack(file, size)
    except DAMAGE as error:
        raise FormatError(f"the archive is cut short or damaged ({error})") from error
    except OSError as error:
        raise FormatError(error.strerror or str(error)) from error


def _unpack(file: IO[bytes], size: int) -> dict[str, bytes]:
    magic = file.read(8)
    file.seek(0)
    if magic.startswith(_ZIP):
        return dict(_zip_members(file, size))
    if magic.startswith((_GZIP, _XZ)):
        with gzip.open(file) if magic.startswith(_GZIP) else lzma.open(file) as stream:
            data = _inflate(stream, file)
    else:
        data = file.read()
    return dict(_tar_members(data)) if data[257:262] == b"ustar" else {"": data}


def _folder_members(folder: Path) -> Iterator[tuple[str, bytes]]:
    """NLTK keeps a corpus as a zip or as a folder."""
    paths = sorted(p for p in _counted(folder.rglob("*")) if p.is_file() and not _is_hidden(p.name))
    check_size(sum(path.stat().st_size for path in paths), MAX_UNPACKED_BYTES)
    for path in paths:
        yield path.relative_to(folder).as_posix(), path.read_bytes()


def check_zip(archive: zipfile.ZipFile, packed: int) -> None:
    """Refuse by the declared sizes. Only in the usual method does zipfile stop at those."""
    if any(member.compress_type not in _ZIP_METHODS for member in archive.infolist()):
        raise FormatError("the zip is packed by an unusual method; pack it again with Deflate")
    _check_unpacked(sum(member.file_size for member in _counted(archive.infolist())), packed)


def _zip_members(file: IO[bytes], size: int) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(file) as archive:
        check_zip(archive, size)
        for member in archive.infolist():
            if not member.is_dir() and not _is_hidden(member.filename):
                with archive.open(member) as stream:
                    yield member.filename, stream.read(member.file_size + 1)


def _tar_members(data: bytes) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for member in _counted(archive):
            # Links and sparse files could yield more than the archive holds.
            if member.isreg() and not member.issparse() and not _is_hidden(member.name):
                yield member.name, data[member.offset_data : member.offset_data + member.size]


def _counted(members: Any) -> Iterator[Any]:
    for count, member in enumerate(members, 1):
        if count > MAX_MEMBERS:
            raise FormatError(f"the archive holds more than the limit of {MAX_MEMBERS:,} files")
        yield member


def _is_hidden(name: str) -> bool:
    """macOS packs a `._name` beside each file."""
    return PurePosixPath(name).name.startswith(".")


def pack(data: bytes, name: str) -> bytes:
    """`data` as a file called `name` should hold it. The same input gives the same bytes."""
    if name.lower().endswith(".gz"):
        return gzip.compress(data, compresslevel=6, mtime=0)
    if name.lower().endswith(".xz"):
        return lzma.compress(data, preset=1)
    return data
