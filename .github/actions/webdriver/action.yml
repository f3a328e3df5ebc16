name: Set up WebDriver
description: Puts tauri-driver on PATH on Windows, with the Edge driver that matches WebView2

runs:
  using: composite
  steps:
    - shell: bash
      run: cargo install tauri-driver --version 2.1.0 --locked
    - shell: pwsh
      run: |
        $runtime = 'HKLM:\SOFTWARE\WOW6432Node\Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}'
        $version = Get-ItemPropertyValue $runtime pv
        $folder = Join-Path $env:RUNNER_TEMP edge-driver
        Invoke-WebRequest "https://msedgedriver.microsoft.com/$version/edgedriver_win64.zip" -OutFile "$folder.zip"
        Expand-Archive "$folder.zip" $folder
        Add-Content $env:GITHUB_PATH $folder
