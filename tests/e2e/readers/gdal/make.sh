#!/bin/sh
# Writes the fixtures in this folder with GDAL. They were made with version 3.6.2.
set -eu
cd "$(dirname "$0")"

# The globe in 24 x 12 samples. The first 16 columns are 0, and the others are 10 * row + column.
{
  printf 'ncols 24\nnrows 12\nxllcorner -180\nyllcorner -90\ncellsize 15\n'
  awk 'BEGIN { for (y = 0; y < 12; y++) for (x = 0; x < 24; x++) print (x < 16 ? 0 : 10 * y + x) }'
} > source.asc
gdal_translate -q -ot Int16 -a_srs EPSG:4326 source.asc source.tif
tiff() {
  name=$1
  shift
  gdal_translate -q -co COMPRESS=DEFLATE "$@" source.tif "$name.tif"
}
tiff sparse -a_nodata 0 -a_offset 5 -co SPARSE_OK=YES -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16
tiff planar -b 1 -b mask -ot Float32 -co INTERLEAVE=BAND -co PREDICTOR=3 -co BIGTIFF=YES
tiff scaled -a_scale 0.5 -a_offset -20 -co ENDIANNESS=BIG
tiff grey -b 1 -b 1 -b 1 -b 1 -ot Byte -a_offset 5
tiff feet -a_srs EPSG:4326+8228 -a_scale 100
tiff baseline -co PROFILE=BASELINE -a_scale 2 -a_ullr 180 -90 -180 90
tiff point -mo AREA_OR_POINT=Point -srcwin 16 0 8 12
tiff mask -mask 1 --config GDAL_TIFF_INTERNAL_MASK YES
tiff utm -a_srs EPSG:32633
tiff bits -ot UInt16 -co NBITS=12
gdal_translate -q -co COMPRESS=ZSTD source.tif zstd.tif
gdal_translate -q -ot Byte -co COMPRESS=LZW -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16 source.tif lzw.tif
gdalwarp -q -overwrite -co COMPRESS=DEFLATE -ot Float32 -srcnodata 0 -dstnodata -3.40282e+38 source.tif lowest.tif
gdalwarp -q -overwrite -co COMPRESS=DEFLATE -srcnodata 0 -dstalpha -wo INIT_DEST=77 source.tif alpha.tif

shapes() {
  printf 'WKT,name\n"LINESTRING(1 2,3 4)",%s\n"LINESTRING(5 6,7 8)",Second\n' "$2" > source.csv
  name=$1
  shift 2
  ogr2ogr -q -select name -lco RESIZE=YES "$@" "$name.shp" source.csv
}
shapes language Москва -lco ENCODING=LDID/201 -dim XYZM
shapes page 東京 -lco ENCODING=CP932 -a_srs EPSG:4326
shapes dos Genève -lco ENCODING=CP850
shapes paris First -a_srs EPSG:4807
shapes edited First
ogrinfo -q -oo AUTO_REPACK=NO edited.shp -dialect sqlite \
  -sql "update edited set geometry = GeomFromText('LINESTRING(9 9,3 4,0 0)') where name = 'First'"
ogrinfo -q -oo AUTO_REPACK=NO edited.shp -dialect sqlite -sql "delete from edited where name = 'Second'"
rm source.*
