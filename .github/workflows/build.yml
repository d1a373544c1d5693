name: Build

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15, ubuntu-24.04]
        edition: [grading, training]
        exclude:
          # Linux's default torch brings several GB of CUDA libraries.
          - { system: ubuntu-24.04, edition: training }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    env:
      EDITION: ${{ matrix.edition }}
      PROJECT: ${{ matrix.edition == 'training' && '.[train]' || '.' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Install Qt's libraries and the tracing tools
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends \
            fonts-ipaexfont-gothic libdbus-1-3 libegl1 libgl1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 \
            libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxkbcommon-x11-0 strace xauth xdotool xvfb

      - name: Build
        shell: bash
        run: |
          python -m pip install "$PROJECT" "pyinstaller>=6.16"
          python packaging/build.py "$EDITION"

      - name: Try the portable zip
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = "$env:RUNNER_TEMP\持ち運び 用"
          Expand-Archive dist\*-portable.zip $folder
          python packaging/smoke_test.py "$folder\Marutsuke" $env:EDITION
      - name: Install, try and uninstall
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = "$env:RUNNER_TEMP\丸付け アプリ"
          $association = "HKCU:\Software\Classes\Marutsuke.Grading\shell\open\command"
          Start-Process (Get-Item dist\*-setup.exe).FullName "/S /D=$folder" -Wait
          if (-not (Get-Item $association).GetValue("").Contains($folder)) { throw "No file association" }
          python packaging/smoke_test.py $folder
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process "$folder\Uninstall.exe" /S -Wait
          if ((Test-Path $folder) -or (Test-Path $association)) { throw "Uninstalling left something behind" }
      - name: Try the bundle
        if: runner.os == 'macOS'
        run: |
          folder="$RUNNER_TEMP/丸付け アプリ"
          ditto -x -k dist/*.zip "$folder"
          codesign --verify --deep --strict "$folder/Marutsuke.app"
          python packaging/smoke_test.py "$folder/Marutsuke.app/Contents/MacOS" "$EDITION"
      - name: Try the archive, and trace a grading
        if: runner.os == 'Linux'
        run: |
          tar -xf dist/*.tar.gz -C "$RUNNER_TEMP"
          xvfb-run python packaging/smoke_test.py "$RUNNER_TEMP/Marutsuke"
          # Ubuntu lets only root make namespaces.
          sudo "$(command -v python)" packaging/trace_grading.py "$RUNNER_TEMP/Marutsuke"

      - uses: actions/upload-artifact@v5
        with:
          name: Marutsuke-${{ matrix.edition }}-${{ runner.os }}
          path: dist/Marutsuke-*
          compression-level: 0
          if-no-files-found: error
