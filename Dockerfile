FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/harnesslab
COPY . /source
RUN /opt/harnesslab/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[cargo]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home harnesslab && install -d -o harnesslab -m 700 /data
COPY --from=build /opt/harnesslab /opt/harnesslab
ENV PATH=/opt/harnesslab/bin:$PATH HARNESSLAB_HOME=/data PYTHONUNBUFFERED=1
USER harnesslab
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["harnesslab"]
CMD ["web", "--host", "0.0.0.0"]
