"""A contest's self-signed TLS certificates: one for minds, and one for browsers."""

import ipaddress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import ExtendedKeyUsageOID

from vbattle_schemas.private_files import write_private


def write_certificate(folder: Path, host: str, days: int) -> tuple[bytes, bool]:
    """Write certificate.pem and key.pem. Returns the certificate's DER, and whether it is new.

    The folder's own are kept, unless they are missing, expired or for another host.
    """
    existing = _load(folder, host)
    key, certificate = existing or _issue(host, days)
    if not existing:
        key_pem = key.private_bytes(
            Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        write_private(folder / "key.pem", key_pem)
        write_private(folder / "certificate.pem", certificate.public_bytes(Encoding.PEM))
    return certificate.public_bytes(Encoding.DER), existing is None


def _load(folder: Path, host: str) -> tuple[ec.EllipticCurvePrivateKey, x509.Certificate] | None:
    try:
        key = serialization.load_pem_private_key((folder / "key.pem").read_bytes(), None)
        certificate = x509.load_pem_x509_certificate((folder / "certificate.pem").read_bytes())
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (FileNotFoundError, ValueError, TypeError, x509.ExtensionNotFound):
        return None
    matches = _name_of(host) in names and certificate.public_key() == key.public_key()
    is_current = datetime.now(UTC) < certificate.not_valid_after_utc
    if matches and is_current and isinstance(key, ec.EllipticCurvePrivateKey):
        return key, certificate
    return None


def _issue(host: str, days: int) -> tuple[ec.EllipticCurvePrivateKey, x509.Certificate]:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "vBattle contest")])
    now = datetime.now(UTC)
    builder = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=2))  # A laptop's clock may be behind.
        .not_valid_after(now + timedelta(days=days))
        .add_extension(x509.SubjectAlternativeName([_name_of(host)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
    )
    return key, builder.sign(key, hashes.SHA256())


def _name_of(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)
