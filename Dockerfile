FROM python:3.11-slim

# PyTorch comes with CUDA, for the GPU that compose.gpu.yaml reserves. To leave out its several
# gigabytes, point this at PyTorch's index of CPU builds.
ARG TORCH_INDEX=""

WORKDIR /src
COPY requirements.txt constraints.txt ./
RUN pip install --no-cache-dir ${TORCH_INDEX:+--extra-index-url "$TORCH_INDEX"} \
        -c constraints.txt -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home lexreview \
    && install -d -o lexreview -m 700 /data

USER lexreview
WORKDIR /data
ENV LEXREVIEW_DATA=/data HF_HOME=/data/huggingface PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["lexreview"]
CMD ["serve", "--host", "0.0.0.0"]
