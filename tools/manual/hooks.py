"""MkDocs hooks that add the home page and the reference, and list folders in the navigation."""

import sys
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

# MkDocs loads this file by its path, and neither the specs nor the tools are installed.
sys.path.insert(0, str(Path(__file__).parents[2]))

from tools.manual.families import load_families
from tools.manual.reference import reference_files


def on_files(files: Files, config: MkDocsConfig) -> Files:
    docs = Path(config.docs_dir)
    home = (docs.parent / "README.md").read_text().replace("](docs/", "](")
    introduction = (docs / "reference/index.md").read_text()
    reference = reference_files(load_families(), introduction)
    generated = {"index.md": home} | {f"reference/{name}": text for name, text in reference.items()}
    for uri, content in generated.items():
        if replaced := files.get_file_from_path(uri):
            files.remove(replaced)
        files.append(File.generated(config, uri, content=content))

    pages = [file.src_uri for file in files.documentation_pages()]
    pages.sort(key=lambda uri: (not uri.endswith("index.md"), uri))
    for section in config.nav or []:
        for title, target in section.items() if isinstance(section, dict) else []:
            if isinstance(target, str) and target.endswith("/"):
                section[title] = [uri for uri in pages if uri.startswith(target)]
    return files
