site_name: torch_ext
strict: true
use_directory_urls: false  # so that the pages also open as files
hooks: [tools/manual/hooks.py]
watch: [README.md]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.indexes]

markdown_extensions:
  - toc: {permalink: true}
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:pymdownx.superfences.fence_code_format

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

# The home page is README.md. A folder stands for all its pages.
nav:
  - Home: index.md
  - installation.md
  - tutorial.md
  - Reference: reference/
  - Guides:
      - operators.md
      - beyond-aten.md
      - drop-in.md
      - pytorch.md
      - accuracy.md
      - performance.md
      - gpu.md
      - platforms.md
  - Measurements: measurements/
  - Contributing:
      - architecture.md
      - adding-an-operator.md
      - development.md
