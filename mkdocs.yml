site_name: Underprompt
theme:
  # The manual loads nothing from another host.
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions: [tables, pymdownx.superfences]
nav:
  - Start: [index.md, own-database.md, threat-model.md]
  - Settings: [catalog.md, policy.md, authorisation.md, console.md]
  - The model's side: [tools.md, search.md, memory.md, history.md, documents.md]
  - The person's side: [answers.md, actions.md]
  - Text: [known-values.md, detectors.md, names.md, mask.md, logs-and-traces.md]
  - Integrations: [frameworks.md, sdks.md, mcp.md, http-api.md]
  - Running it: [deployment.md, keys.md, log.md, scaling.md]
  - Reference: [errors.md, benchmarks.md, code-map.md]
