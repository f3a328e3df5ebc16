name: Set up
description: Installs Node, the npm packages and the Rust that Cargo.toml asks for

runs:
  using: composite
  steps:
    - uses: actions/setup-node@53b83947a5a98c8d113130e565377fae1a50d02f # v6.3.0
      with:
        node-version: 22
        package-manager-cache: false
    - name: Install Rust
      shell: bash
      run: |
        # In a container, the checkout belongs to another user.
        git config --global --add safe.directory "$GITHUB_WORKSPACE"
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --no-self-update
        rustup default "$version"
    - name: Install the npm packages
      shell: bash
      # The only install scripts are those of the agents, which only Linux's tests run.
      run: npm ci --ignore-scripts
