extends: material
font: false
favicon: assets/labsite/icon.svg
palette:
  - media: "(prefers-color-scheme)"
    scheme: auto
    toggle: { icon: material/brightness-auto, name: Switch to light colours }
  - media: "(prefers-color-scheme: light)"
    scheme: default
    toggle: { icon: material/white-balance-sunny, name: Switch to dark colours }
  - media: "(prefers-color-scheme: dark)"
    scheme: slate
    toggle: { icon: material/weather-night, name: Follow the system's colours }
