# Signing is optional, and each kind stands alone. The secrets belong in the environment "release".
#
#   Updates       the variable BERTH_UPDATE_KEY, and TAURI_SIGNING_PRIVATE_KEY with its _PASSWORD
#   Windows       WINDOWS_CERTIFICATE (a .pfx in base64) with its _PASSWORD
#   macOS         APPLE_CERTIFICATE (a .p12 in base64) with its _PASSWORD
#   Notarisation  APPLE_API_KEY (its id), APPLE_API_ISSUER and APPLE_API_PRIVATE_KEY (the .p8)
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  BERTH_UPDATE_KEY: ${{ vars.BERTH_UPDATE_KEY }}
  BERTH_UPDATE_ENDPOINT: ${{ vars.BERTH_UPDATE_KEY && format('{0}/{1}/releases/latest/download/latest.json', github.server_url, github.repository) || '' }}
  # Where Berth fetches the headless tarball for another machine.
  BERTH_RELEASE_ADDRESS: ${{ github.ref_type == 'tag' && format('{0}/{1}/releases/download/{2}', github.server_url, github.repository, github.ref_name) || '' }}

jobs:
  version:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: npm run release -- "$GITHUB_REF_NAME"

  test:
    needs: version
    uses: ./.github/workflows/test.yml

  linux:
    needs: version
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      # The packages run wherever glibc is no older than it is here.
      image: rust:1-bookworm
      options: --privileged --init --shm-size=2g
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: npm run package -- deb rpm tarball appimage
      - name: Test the AppImage
        run: |
          cd "$RUNNER_TEMP"
          image=$(echo "$GITHUB_WORKSPACE"/target/packages/*.AppImage)
          "$image" --appimage-extract > /dev/null
          mkdir programs
          ln -s "$image" programs/berth-desktop
          ln -s "$PWD/squashfs-root/usr/bin/berth" programs/berth
          cd "$GITHUB_WORKSPACE"
          APPIMAGE_EXTRACT_AND_RUN=1 BERTH_BINARIES="$RUNNER_TEMP/programs" npm test -- portable
      - name: Test the deb
        run: |
          apt-get install --yes ./target/packages/*.deb
          BERTH_BINARIES=/usr/bin npm test -- portable
          apt-get purge --yes berth
      - name: Test the rpm and the tarball
        run: BERTH_PACKAGES=target/packages npm run on-installed -- --test e2e/installed/rpm.test.ts e2e/installed/tarball.test.ts
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: packages-linux
          path: target/packages/*
          if-no-files-found: error

  windows:
    needs: version
    runs-on: windows-2022
    timeout-minutes: 90
    environment: release
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: ./.github/actions/webdriver
      - name: Import the certificate, if there is one
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          if (-not $env:CERTIFICATE) { exit 0 }
          $file = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $own = Import-PfxCertificate $file Cert:\CurrentUser\My -Password $password | Where-Object HasPrivateKey
          Remove-Item $file
          Add-Content $env:GITHUB_ENV "BERTH_WINDOWS_THUMBPRINT=$($own.Thumbprint)"
      - run: npm run package
      - name: Install it
        shell: pwsh
        run: |
          Start-Process (Get-Item target/packages/*-setup.exe).FullName /S -Wait
          $folder = Join-Path $env:LOCALAPPDATA Programs\Berth
          $path = [Environment]::GetEnvironmentVariable('Path', 'User') -split ';'
          if ($path -notcontains $folder) { throw "$folder is not on the user's PATH." }
          Add-Content $env:GITHUB_ENV "BERTH_BINARIES=$folder"
      - run: npm test -- portable
      - name: Uninstall it
        shell: pwsh
        run: |
          $data = New-Item (Join-Path $env:LOCALAPPDATA berth\kept) -Force
          Start-Process (Join-Path $env:BERTH_BINARIES uninstall.exe) /S -Wait
          $path = [Environment]::GetEnvironmentVariable('Path', 'User') -split ';'
          if ($path -contains $env:BERTH_BINARIES) { throw "Berth is still on the user's PATH." }
          if (Test-Path (Join-Path $env:BERTH_BINARIES berth.exe)) { throw 'berth.exe is still there.' }
          if (-not (Test-Path $data.FullName)) { throw "The user's data is gone." }
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: packages-windows
          path: target/packages/*
          if-no-files-found: error

  macos:
    needs: version
    runs-on: macos-15
    timeout-minutes: 150
    environment: release
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - name: Package, and sign and notarise if there are secrets
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_API_KEY: ${{ secrets.APPLE_API_KEY }}
          APPLE_API_ISSUER: ${{ secrets.APPLE_API_ISSUER }}
          PRIVATE_KEY: ${{ secrets.APPLE_API_PRIVATE_KEY }}
        run: |
          if [ -n "$PRIVATE_KEY" ]; then
            export APPLE_API_KEY_PATH="$RUNNER_TEMP/notary.p8"
            trap 'rm "$APPLE_API_KEY_PATH"' EXIT
            printenv PRIVATE_KEY > "$APPLE_API_KEY_PATH"
          fi
          npm run package
      - name: Test the app in the dmg
        run: |
          hdiutil attach target/packages/*.dmg -nobrowse -readonly -mountpoint "$RUNNER_TEMP/image"
          BERTH_BINARIES="$RUNNER_TEMP/image/Berth.app/Contents/MacOS" npm test -- portable
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: packages-macos
          path: target/packages/*
          if-no-files-found: error

  # The only job that can write to the repository or sign an update. It compiles nothing.
  publish:
    needs: [test, linux, windows, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          pattern: packages-{linux,windows,macos}
          merge-multiple: true
          path: packages
      - name: Write the signatures, the update manifest and the checksums
        env:
          TAURI_SIGNING_PRIVATE_KEY: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY }}
          TAURI_SIGNING_PRIVATE_KEY_PASSWORD: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY_PASSWORD }}
        run: |
          served_at="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          npm run release -- "$GITHUB_REF_NAME" packages "$served_at"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          # A pre-release never becomes the latest, so it is not offered as an update.
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: |
          gh release create "$GITHUB_REF_NAME" packages/* --title "Berth ${GITHUB_REF_NAME#v}" \
            --verify-tag --generate-notes --prerelease="$PRERELEASE"
