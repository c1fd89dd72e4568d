#!/usr/bin/env python3
"""Has GDAL write GeoTIFFs and shapefiles in many ways, and compares our reading with GDAL's.

    apt-get install python3-gdal gdal-bin
    scripts/compare_gdal.py BINARY

Each file is read the same, refused, or misread. Where a refusal advises a GDAL command, the file
that the command makes is compared too. The exit status is 1 if a file is misread.
"""

import argparse
import collections
import itertools
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal, ogr, osr

WIDTH, HEIGHT = 40, 20
GLOBE = (-180, 9, 0, 90, 0, -9)
METRES = {"ft": 0.3048, "foot": 0.3048, "US survey foot": 1200 / 3937, "km": 1000}
TYPES = ["Byte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "Float32", "Float64"]
TILES = "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16"
LAYOUTS = ["-co BLOCKYSIZE=3", TILES, f"{TILES} -co SPARSE_OK=YES -a_nodata 0 -a_offset 7",
           "-co BLOCKYSIZE=2 -co SPARSE_OK=YES -co BIGTIFF=YES -co ENDIANNESS=BIG"]
COMPRESSIONS = ["NONE", "LZW", "PACKBITS", "DEFLATE -co PREDICTOR=2"]
SPECIAL = [
    *(f"-co COMPRESS={name}" for name in ["ZSTD", "LERC", "LERC_DEFLATE", "LZMA"]),
    *(f"-ot {kind} -co COMPRESS=LZW -co PREDICTOR=3 {layout}"
      for kind in ["Float32", "Float64"] for layout in LAYOUTS),
    *(f"{bands} -co INTERLEAVE={order} {layout}" for order in ["BAND", "PIXEL"]
      for layout in LAYOUTS[:2]
      for bands in ["-b 1 -b mask", "-b 1 -b mask -b mask -ot Byte", "-b 1" + " -b mask" * 4,
                    "-b 1 -b 1 -co ALPHA=YES -ot Byte -a_offset 9",
                    "-b 1 -b 1 -b 1 -b 1 -ot Byte -a_offset 9"]),
    "-ot Byte -co COMPRESS=JPEG", f"-ot Byte -co COMPRESS=JPEG {TILES}",
    "-ot Byte -b 1 -b 1 -b 1 -co COMPRESS=JPEG -co PHOTOMETRIC=YCBCR",
    "-ot Byte -b 1 -b 1 -b 1 -co COMPRESS=WEBP", "-ot Byte -co PIXELTYPE=SIGNEDBYTE",
    "-ot Byte -co NBITS=1 -co COMPRESS=CCITTFAX4", "-ot Byte -co NBITS=4",
    "-ot UInt16 -co NBITS=12", "-ot Float32 -co NBITS=16", "-ot CInt16", "-ot CFloat32",
    "-ot Byte -co PHOTOMETRIC=MINISWHITE", "-ot Byte -co PHOTOMETRIC=PALETTE",
    "-of COG -co BLOCKSIZE=16", "-of COG -co SPARSE_OK=YES -co BLOCKSIZE=16 -a_nodata 0",
    "-a_nodata 100", "-a_nodata -32768", "-ot Float32 -a_nodata nan",
    "-ot Float32 -scale 0 10 0 1 -a_nodata 10.1", "-a_scale 0.25 -a_offset -100",
    "-a_scale 2 -a_offset 3 -mask 1", "-mask 1 -a_offset 3 --config GDAL_TIFF_INTERNAL_MASK YES",
    "-a_srs EPSG:4326+5773", "-a_srs EPSG:4326+8228", "-a_srs EPSG:4269+6360 -a_scale 2",
    "-a_srs EPSG:4979", "-a_srs EPSG:4258", "-a_srs EPSG:4807", "-a_srs EPSG:4805",
    "-a_srs EPSG:3857 -a_ullr -9000000 9000000 9000000 0",
    "-a_srs EPSG:32633 -a_ullr 0 4000000 900000 0", "-mo AREA_OR_POINT=Point",
    "-a_ullr 0 90 360 -90", "-a_ullr -180 -90 180 90", "-a_ullr 180 90 -180 -90",
    "-srcwin 20 4 12 9", "-srcwin 20 4 12 9 -mo AREA_OR_POINT=Point",
    "-srcwin 20 4 12 9 -a_ullr 135 45 243 -36",
    "-srcwin 20 4 12 9 -co PROFILE=BASELINE -a_scale 2 -a_nodata 100",
    "-srcwin 20 4 12 9 -co PROFILE=BASELINE -co TFW=YES --config GDAL_PAM_ENABLED NO",
    "-co PROFILE=GeoTIFF -a_scale 2 -a_offset 1 -a_nodata 100",
    "-gcp 0 0 -180 90 -gcp 40 0 180 90 -gcp 0 20 -180 -90 -a_srs EPSG:4326",
]
GEOMETRIES = [
    "POINT (1 2)", "MULTIPOINT (1 2,3 4)", "LINESTRING (1 2,3 4)",
    "MULTILINESTRING ((1 2,3 4),(5 6,7 8))", "POLYGON ((0 0,0 9,9 9,9 0,0 0),(2 2,4 2,4 4,2 2))",
    "MULTIPOLYGON (((0 0,0 9,9 9,0 0)),((20 0,20 9,29 9,20 0)))",
]
NAMES = {
    "Genève Tromsø": ["UTF-8", "LDID/87", "LDID/3", "CP1252", "ISO-8859-1", "ISO-8859-15", "CP850",
                      "LDID/2", "LDID/88"],
    "Łódź Győr": ["UTF-8", "CP1250", "LDID/200", "ISO-8859-2", "CP852"],
    "Москва": ["CP1251", "LDID/201", "CP866", "LDID/38", "LDID/101", "KOI8-R", "ISO-8859-5"],
    "Αθήνα": ["CP1253", "LDID/203"], "Eskişehir": ["CP1254", "LDID/202"],
    "Rīga": ["CP1257", "LDID/204"], "חיפה 1": ["CP1255"], "دمشق": ["CP1256"],
    "กรุงเทพ": ["CP874", "LDID/124"], "東京": ["CP932", "LDID/19", "SHIFT_JIS", "EUC-JP"],
    "北京": ["CP936", "LDID/77", "GB18030"], "서울": ["CP949", "LDID/78"], "臺北": ["CP950", "BIG5"],
}
RECIPE = """
local file = option("file", "", "The file to read.")
step("read", { file }, function(path)
  local all = {}
  if path:find("%.tif$") then
    local field = require("heights").load(path, { fit = "place" })
    for at = 0, field.width * field.height - 1 do
      all[at + 1] = field:get(at % field.width, at // field.width)
    end
  else
    local shapes = require("shapes").load(path)
    for number = 1, shapes.count do
      all[number] = shapes:get(number)
    end
  end
  out.write("read.json", require("json").encode(all))
end)
"""


def system(code: int) -> Any:
    reference = osr.SpatialReference()
    reference.ImportFromEPSG(code)
    return reference


def write_tiffs(folder: Path) -> Iterator[tuple[str, Path]]:
    samples = np.random.default_rng(1).integers(98, 250, (HEIGHT, WIDTH))
    samples[:16, :16] = samples[:2] = 0
    source = gdal.GetDriverByName("MEM").Create("", WIDTH, HEIGHT, 1, gdal.GDT_Int16)
    source.SetGeoTransform(GLOBE)
    source.SetSpatialRef(system(4326))
    source.GetRasterBand(1).WriteArray(samples)
    plain = [f"-ot {kind} -co COMPRESS={compression} {layout}"
             for kind, compression, layout in itertools.product(TYPES, COMPRESSIONS, LAYOUTS)]
    for number, options in enumerate(plain + SPECIAL):
        path = folder / f"{number}.tif"
        arguments, _, setting = options.partition(" --config ")
        if setting:
            gdal.SetConfigOption(*setting.split())
        gdal.Translate(str(path), source, options=arguments)
        if setting:
            gdal.SetConfigOption(setting.split()[0], None)
        yield options, path
    for unit in ["m", "ft", "km"]:
        source.GetRasterBand(1).SetUnitType(unit)
        gdal.Translate(str(folder / f"{unit}.tif"), source)
        yield f"unit {unit}", folder / f"{unit}.tif"


def heights_agree(path: Path, ours: list[float]) -> bool:
    file = gdal.Open(str(path))
    band = file.GetRasterBand(1)
    values = band.ReadAsArray().real * (band.GetScale() or 1.0) + (band.GetOffset() or 0.0)
    values = values * METRES.get(band.GetUnitType(), 1) * (band.GetMaskBand().ReadAsArray() > 0)
    west, across, _, north, _, down = file.GetGeoTransform()
    width, height = round(360 / abs(across)), round(180 / abs(down))
    wanted = np.zeros((height, width))
    for y, x in np.ndindex(height, width):
        lon, lat = (x + 0.5) / width * 360 - 180, 90 - (y + 0.5) / height * 180
        column, row = (lon - west) / across % (360 / abs(across)), (lat - north) / down
        if column < file.RasterXSize and 0 <= row < file.RasterYSize:
            wanted[y, x] = values[int(row), int(column)]
    # JPEG decoders may round differently.
    slack = 2 if "JPEG" in (file.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE") or "") else 0.01
    return len(ours) == wanted.size and np.allclose(ours, wanted.ravel(), atol=slack)


def write_shapefile(path: Path, wkt: str, name: str, encoding: str = "UTF-8", code: int = 4326,
                    dimensions: str = "", is_edited: bool = False) -> Path:
    geometry = ogr.CreateGeometryFromWkt(wkt)
    geometry.Set3D("Z" in dimensions)
    geometry.SetMeasured("M" in dimensions)
    file = ogr.GetDriverByName("ESRI Shapefile").CreateDataSource(str(path))
    options = [f"ENCODING={encoding}", "AUTO_REPACK=NO"]
    layer = file.CreateLayer("a", system(code), geometry.GetGeometryType(), options)
    fields = {"name": (ogr.OFTString, name), "count": (ogr.OFTInteger64, -12345678901),
              "share": (ogr.OFTReal, 0.125)}
    for field, (kind, _) in fields.items():
        layer.CreateField(ogr.FieldDefn(field, kind))
    for is_filled in [True, False, True, True]:
        feature = ogr.Feature(layer.GetLayerDefn())
        if is_filled:
            feature.SetGeometry(geometry)
            for field, (_, value) in fields.items():
                feature.SetField(field, value)
        layer.CreateFeature(feature)
    if is_edited:
        feature = layer.GetFeature(1)
        feature.SetGeometry(geometry)
        layer.SetFeature(feature)
        layer.DeleteFeature(2)
    return path


def write_shapefiles(folder: Path) -> Iterator[tuple[str, Path]]:
    paths = (folder / f"{number}.shp" for number in itertools.count())
    for wkt in GEOMETRIES:
        for dimensions in ["", "Z", "M", "ZM"]:
            path = write_shapefile(next(paths), wkt, "a", dimensions=dimensions)
            yield f"{wkt} {dimensions}", path
        yield f"{wkt} edited", write_shapefile(next(paths), wkt, "a", is_edited=True)
    for name, encodings in NAMES.items():
        for encoding in encodings:
            yield encoding, write_shapefile(next(paths), GEOMETRIES[0], name, encoding)
    for code in [4269, 4258, 4807, 4805, 3857, 32633]:
        yield f"EPSG:{code}", write_shapefile(next(paths), GEOMETRIES[0], "a", code=code)


def parts(geometry: Any) -> list[list[dict[str, float]]]:
    if geometry is None:
        return []
    if geometry.GetGeometryCount():
        return [part for inner in geometry for part in parts(inner)]
    return [[{"lon": point[0], "lat": point[1]} for point in geometry.GetPoints()]]


def shapes_agree(path: Path, ours: list[dict[str, Any]]) -> bool:
    def corners(lines: Any) -> set[tuple[float, float]]:
        return {(round(at["lon"], 6), round(at["lat"], 6)) for line in lines for at in line}

    file = ogr.Open(str(path))
    wanted = [(corners(parts(feature.GetGeometryRef())),
               {key: value for key, value in feature.items().items() if value is not None})
              for feature in file.GetLayer()]
    return wanted == [(corners(shape["parts"]), shape["properties"] or {}) for shape in ours]


def compare(binary: Path, path: Path) -> tuple[str, str]:
    """The verdict on a file, and the message if it was refused."""
    command = [str(binary), "read.lua", "--no-cache", "--json", "--set", f"file={path.name}"]
    run = subprocess.run(command, cwd=path.parent, capture_output=True, check=False)
    if run.returncode == 0:
        ours = json.loads((path.parent / "build/read/read.json").read_text("utf-8"))
        agree = heights_agree if path.suffix == ".tif" else shapes_agree
        return "same" if agree(path, ours) else "MISREAD", ""
    error = json.loads(run.stdout)["diagnostics"][-1]
    advice = re.search(r"`((?:gdal|ogr)[^`]*)`", error.get("remedy", ""))
    if not advice or path.stem.startswith("new"):
        return "refused", error["message"]
    converted = path.with_stem(f"new{path.stem}")
    names = {f"old{path.suffix}": path.name, f"new{path.suffix}": converted.name}
    words = [names.get(word, word) for word in advice[1].split()]
    subprocess.run(words, cwd=path.parent, capture_output=True, check=True)
    return f"refused, then {compare(binary, converted)[0]}", error["message"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary.resolve()
    gdal.UseExceptions()
    gdal.PushErrorHandler("CPLQuietErrorHandler")
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "read.lua").write_text(RECIPE)
        for label, path in itertools.chain(write_tiffs(folder), write_shapefiles(folder)):
            verdict, message = compare(binary, path)
            counts[path.suffix, verdict] += 1
            if verdict != "same":
                print(f"{verdict}: {label}: {message}")
    for (suffix, verdict), count in sorted(counts.items()):
        print(f"{suffix} {verdict}: {count}")
    return int(any("MISREAD" in verdict for _, verdict in counts))


if __name__ == "__main__":
    sys.exit(main())
