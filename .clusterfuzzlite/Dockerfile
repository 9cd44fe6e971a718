FROM gcr.io/oss-fuzz-base/base-builder:v1
RUN apt-get update && apt-get install -y ninja-build libjson-c-dev libmxml-dev libpopt-dev libxxhash-dev
COPY . $SRC/sortfuzz
WORKDIR $SRC/sortfuzz
COPY .clusterfuzzlite/build.sh $SRC/
