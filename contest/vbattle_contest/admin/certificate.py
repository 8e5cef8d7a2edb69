"""The broker's self-signed TLS certificate, which each connection file carries."""

import base64
import ipaddress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, pkcs12

from vbattle_schemas.private_files import write_private

_LIFETIME = timedelta(days=5 * 365)


def write_certificate(folder: Path, host: str, password: str) -> tuple[str, bool]:
    """Write PEM files for RabbitMQ, and for ActiveMQ a keystore with this password.

    The folder's certificate and key are kept, unless missing, expired or for another host. Returns
    the value of `certificate` in a broker's URL (DER, in unpadded URL-safe base 64), and whether
    the certificate is new.
    """
    existing = _load(folder, host)
    key, certificate = existing or _issue(host)
    key_pem = key.private_bytes(
        Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    encryption = serialization.BestAvailableEncryption(password.encode())
    keystore = pkcs12.serialize_key_and_certificates(b"broker", key, certificate, None, encryption)
    write_private(folder / "key.pem", key_pem)
    write_private(folder / "certificate.pem", certificate.public_bytes(Encoding.PEM))
    write_private(folder / "keystore.p12", keystore)
    for_url = base64.urlsafe_b64encode(certificate.public_bytes(Encoding.DER))
    return for_url.decode().rstrip("="), existing is None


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


def _issue(host: str) -> tuple[ec.EllipticCurvePrivateKey, x509.Certificate]:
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
        .not_valid_after(now + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName([_name_of(host)]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
    )
    return key, builder.sign(key, hashes.SHA256())


def _name_of(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)
