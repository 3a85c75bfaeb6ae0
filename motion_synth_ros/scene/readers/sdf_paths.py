"""Where an SDF file's `model://` and other addresses lie on this machine. Nothing is fetched."""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

from motion_synth_ros.errors import BadFile

_VARIABLES = (
    "GZ_SIM_RESOURCE_PATH",
    "IGN_GAZEBO_RESOURCE_PATH",
    "GAZEBO_MODEL_PATH",
    "GAZEBO_RESOURCE_PATH",
    "SDF_PATH",
)
_LEVELS = 4  # folders from a file upwards that are searched, each with its "models"


def model_name(uri: str) -> str:
    """Return the name of the model at `uri`, in lower case: "ground_plane" for "Ground Plane"."""
    names = [name for name in unquote(uri).split("/") if name and not name.isdecimal()]
    return names[-1].lower().replace(" ", "_") if names else ""


def find(uri: str, source: Path, world: Path) -> Path | None:
    """Return the file or folder that `uri` means in the file `source` of `world`, if it is here."""
    scheme, _, rest = uri.rpartition("://")
    if scheme in ("http", "https"):
        return _downloaded(uri)
    near = [folder for file in (source, world) for folder in file.absolute().parents[:_LEVELS]]
    listed = [Path(p) for name in _VARIABLES for p in os.getenv(name, "").split(os.pathsep) if p]
    roots = [*near[:1], *listed, *near, *(folder / "models" for folder in near)]
    roots += [Path.home() / ".gazebo/models", *Path("/usr/share").glob("gazebo*/models")]
    places = [root / rest for root in roots]
    if scheme == "package":  # the package may be a checkout under another name
        places += [folder / rest.partition("/")[2] for folder in near]
    return next((place for place in places if place.exists()), None)


def missing(uri: str, source: Path) -> BadFile:
    """Return the refusal for an address that `find` did not find."""
    remedy = "add the folder that holds it to GZ_SIM_RESOURCE_PATH"
    if uri.startswith("http"):
        remedy = "nothing is fetched, so download it first with `gz fuel download --url`"
    return BadFile(f"{source} needs {uri:.200}, which is not on this machine; {remedy}.")


def _downloaded(uri: str) -> Path | None:
    """Return the copy in Gazebo's cache of HOST/1.0/OWNER/models/NAME[/VERSION[/files/PATH]]."""
    address = urlsplit(uri)
    steps = unquote(address.path).strip("/").split("/")[1:]
    caches = [
        os.getenv("GZ_FUEL_CACHE_PATH"),
        Path.home() / ".gz/fuel",
        Path.home() / ".ignition/fuel",
    ]
    for cache in filter(None, caches):
        model = Path(cache, address.netloc, *(step.lower() for step in steps[:3]))
        versions = {int(v.name): v for v in model.glob("*") if v.name.isdecimal()}
        if versions:
            asked = int(steps[3]) if steps[3:] and steps[3].isdecimal() else max(versions)
            place = versions.get(asked, versions[max(versions)]).joinpath(*steps[5:])
            return place if place.exists() else None
    return None
