package tools

// Lists that several usages share.
const (
	npmKeeps = "-g --global --location=global --no-save --save=false"
	npmFlags = "-D -d -E -O -P -S -f --save --save-dev --save-exact --save-optional --save-peer --save-prod --dev --exact " +
		"--legacy-peer-deps --ignore-scripts --no-audit --no-fund --prefer-offline"
	yarnChanges  = "add|remove|up|upgrade|dedupe"
	uvValues     = "--from --with --spec -p --package --group --extra --env-file --index"
	goValues     = "-mod -tags"
	goEdits      = "-go -toolchain -module -require -droprequire -replace -dropreplace -dropexclude -retract -tool -use -dropuse"
	rubyFixes    = "-a -A -x --autocorrect --autocorrect-all --auto-correct --auto-correct-all --fix-layout --fix --fix-unsafely"
	dartPrints   = "-o=none -o=show -o=json -onone -oshow -ojson --output=none --output=show --output=json"
	projectKinds = "--bin --lib --app --bare --package --no-workspace --no-readme"
)

// table is searched in order, and the first usage that fits decides. It leaves out the commands that
// only fill a cache or an ignored folder from a lock file, such as npm ci, uv sync and bundle install.
var table = []usage{
	// Go
	{command: "gofmt|gofumpt|goimports|golines", writes: paths, when: "-w --write-output", values: "-r -local -m", flags: "-l -s -d -e"},
	{command: "gci write", writes: paths},
	{command: "golangci-lint run", writes: pathsOrHere, when: "--fix", values: "-c"},
	{command: "golangci-lint fmt", writes: pathsOrHere, unless: "-d --diff --diff-colored", values: "-c"},
	{command: "modernize|fieldalignment", writes: paths, when: "-fix", unless: "-diff"},
	{command: "go fmt|fix", writes: pathsOrHere, unless: "-n -diff", in: "-C", values: goValues},
	{command: "go get", file: "go.mod", unless: "-n", in: "-C", to: "-modfile"},
	{command: "go mod init|tidy", file: "go.mod", unless: "-diff", in: "-C", to: "-modfile"},
	{command: "go mod edit", writes: folderOrHere, file: "go.mod", unless: "-json -print -n", in: "-C", to: "-modfile", values: goEdits},
	{command: "go mod|work vendor", file: "vendor/*", in: "-C", to: "-o"},
	{command: "go work init|use|edit", file: "go.work", unless: "-json -print", in: "-C"},

	// JavaScript, CSS and Markdown
	{command: "prettier", writes: paths, when: "--write -w", flags: "-l -u --list-different --ignore-unknown --cache"},
	{command: "eslint|eslint_d|oxlint|standard|xo", writes: pathsOrHere, when: "--fix", unless: "--fix-dry-run", values: "-c"},
	{command: "stylelint|markdownlint|markdownlint-cli|markdownlint-cli2|tslint", writes: paths, when: "--fix", values: "-c"},
	{command: "biome|rome check|format|lint", writes: pathsOrHere, when: "--write --fix --apply --apply-unsafe", flags: "--unsafe"},
	{command: "oxfmt", writes: pathsOrHere, unless: "--list-different --lsp --init --migrate", values: "-c"},
	{command: "dprint|deno fmt", writes: pathsOrHere, values: "-c"},
	{command: "deno|next|ng lint", writes: here, when: "--fix"},
	{command: "deno add|remove", file: "deno.json"},
	{command: "npm add|remove|rm|r|uninstall|un", file: "package.json", unless: npmKeeps, in: "-C", values: "-w"},
	{command: "npm update|up|upgrade|dedupe", file: "package-lock.json", unless: npmKeeps, in: "-C", values: "-w"},
	{command: "pnpm add|remove|rm|uninstall|un|update|up|upgrade|dedupe", file: "package.json", unless: npmKeeps, in: "-C", values: "-F"},
	{command: "bun add|a|remove|rm|uninstall|update", file: "package.json", unless: npmKeeps},
	{command: "yarn " + yarnChanges, file: "package.json"},
	{command: "yarn workspace * " + yarnChanges, file: "package.json"},
	{command: "npm install|i *", file: "package.json", unless: npmKeeps, in: "-C", values: "-w", flags: npmFlags},
	{command: "pnpm|bun install|i *", file: "package.json", unless: npmKeeps, in: "-C", values: "-F", flags: npmFlags + " -w"},
	{command: "npm install|i", file: "package-lock.json", when: "--package-lock-only", unless: npmKeeps, in: "-C"},
	{command: "npm audit fix", file: "package-lock.json", in: "-C"},
	{command: "npm|pnpm pkg set|delete|fix", file: "package.json", in: "-C"},
	{command: "npm|pnpm version *", file: "package.json", in: "-C", flags: "--no-git-tag-version"},
	{command: "npm|pnpm|yarn|bun create *", writes: folder, file: "package.json", in: "-C"},
	{command: "npm init *", writes: folder, file: "package.json", in: "-C"},
	{command: "npm|pnpm|yarn|bun init", writes: folderOrHere, file: "package.json", in: "-C -w"},
	{command: "create-vite|create-next-app|create-react-app", writes: folder, file: "package.json"},
	{command: "ncu|npm-check-updates", file: "package.json", when: "-u --upgrade", unless: npmKeeps, to: "--packageFile"},

	// Python
	{command: "black|pyink", writes: paths, unless: "--diff -c --code", values: "-l -t"},
	{command: "isort", writes: paths, unless: "--diff --df -c --check-only -d --show-config --show-files"},
	{command: "ruff format", writes: pathsOrHere, unless: "--diff"},
	{command: "ruff check", writes: pathsOrHere, when: "--fix --fix-only --add-noqa", unless: "--diff --no-fix --show-files"},
	{command: "ruff", writes: paths, when: "--fix", unless: "--diff --no-fix"},
	{command: "autopep8|yapf|autoflake|docformatter", writes: paths, when: "-i --in-place", flags: "-r -a"},
	{command: "pyupgrade|mdformat", writes: paths},
	{command: "uv|hatch format|fmt", writes: here, unless: "--diff"},
	{command: "uv add|remove", file: "pyproject.toml", to: "--script"},
	{command: "uv lock", file: "uv.lock", unless: "--locked --frozen --check-exists", to: "--script"},
	{command: "uv sync", file: "uv.lock", when: "-U --upgrade -P --upgrade-package", unless: "--locked --frozen --script"},
	{command: "uv|poetry version *", file: "pyproject.toml", in: "-C -P"},
	{command: "uv version", file: "pyproject.toml", when: "--bump"},
	{command: "uv|poetry|rye init|new", writes: folderOrHere, file: "pyproject.toml", in: "-C", to: "--script", flags: projectKinds},
	{command: "uv|poetry|pdm export", writes: output, to: "-o --output --output-file"},
	{command: "uv pip compile", writes: output, to: "-o --output-file"},
	{command: "pip-compile", writes: output, unless: "-n", to: "-o --output-file"},
	{command: "poetry add|remove", file: "pyproject.toml", in: "-C -P"},
	{command: "poetry lock|update", file: "poetry.lock", in: "-C -P"},
	{command: "pdm|rye add|remove", file: "pyproject.toml", unless: "-g --global", in: "-p"},
	{command: "pdm lock|update", file: "pdm.lock", unless: "-g --global --outdated", in: "-p"},
	{command: "pipenv install|uninstall *", file: "Pipfile", unless: "--system", flags: "-d --dev"},
	{command: "pipenv lock|update|upgrade", file: "Pipfile.lock", unless: "--outdated -r --requirements"},
	{command: "pixi add|remove", file: "pixi.toml"},
	{command: "pip install", writes: output, in: "-t --target"},
	{command: "pip download", file: "*.whl", in: "-d --dest"},

	// Rust
	{command: "rustfmt", writes: paths, unless: "--emit=stdout --emit=json --emit=checkstyle --print-config", values: "--emit"},
	{command: "cargo fmt|fix", writes: here, unless: "--emit=stdout --emit=json --print-config", in: "-C", values: "--emit"},
	{command: "cargo clippy", writes: here, when: "--fix", in: "-C"},
	{command: "cargo add|remove|rm|upgrade", file: "Cargo.toml", in: "-C"},
	{command: "cargo update|generate-lockfile", file: "Cargo.lock", unless: "-n --locked --frozen", in: "-C"},
	{command: "cargo new|init", writes: folderOrHere, file: "Cargo.toml", in: "-C", values: "--vcs --name --edition", flags: projectKinds},

	// Ruby and PHP
	{command: "rubocop|standardrb", writes: pathsOrHere, when: rubyFixes, unless: "-s -L", values: "-c -r --require --only --except"},
	{command: "bundle|bundler add|remove|init", file: "Gemfile", values: "--version"},
	{command: "bundle|bundler update|lock", file: "Gemfile.lock", unless: "--print", to: "--lockfile"},
	{command: "php-cs-fixer fix", writes: pathsOrHere},
	{command: "phpcbf", writes: pathsOrHere, unless: "-i -e"},
	{command: "pint", writes: pathsOrHere, unless: "--test --bail list lint ci watch parse config"}, // a linter has the same name
	{command: "rector process", writes: pathsOrHere, unless: "-n"},
	{command: "composer require|req|remove|rm|init", file: "composer.json", in: "-d"},
	{command: "composer update|upgrade|u", file: "composer.lock", in: "-d"},
	{command: "composer create-project", writes: clone, in: "-d"},

	// .NET
	{command: "dotnet format whitespace|style|analyzers", writes: pathsOrHere, unless: "--verify-no-changes"},
	{command: "dotnet format", writes: pathsOrHere, unless: "--verify-no-changes"},
	{command: "csharpier format", writes: paths, unless: "--write-stdout --skip-write"},
	{command: "dotnet new console|classlib|web|webapi|webapp|mvc|xunit|nunit|mstest|sln", in: "-o --output"},
	{command: "dotnet add|remove package|reference", file: "*.csproj", values: "--version"},
	{command: "dotnet package|reference add|remove", file: "*.csproj", unless: "--file", values: "--version"},
	{command: "dotnet add|remove", writes: folder, file: "*.csproj", values: "--version"},

	// Java, Kotlin and Scala
	{command: "google-java-format", writes: paths, when: "-i -r --replace -replace", unless: "-n"},
	{command: "ktlint", writes: pathsOrHere, when: "-F --format"},
	{command: "ktfmt", writes: paths, unless: "-n"},
	{command: "scalafmt", writes: pathsOrHere, unless: "--test --list"},
	{command: "mvn|mvnw", writes: here, when: "spotless:apply fmt:format formatter:format versions:set", to: "-f --file"},
	{command: "gradle|gradlew", writes: here, when: "spotlessApply ktlintFormat ktfmtFormat", unless: "-m", in: "-p", values: "-x"},

	// C and its relatives, Swift, Dart, Elixir and others
	{command: "clang-format|cmake-format|fourmolu|ormolu|ocamlformat", writes: paths, when: "-i --inplace", unless: "-n"},
	{command: "clang-tidy", writes: folder, when: "-fix --fix -fix-errors --fix-errors", values: "-p"},
	{command: "swiftformat", writes: paths, unless: "--lint stdin --infer-options --inferoptions", to: "--output"},
	{command: "swift-format format", writes: paths, when: "-i --in-place", flags: "-r -p"},
	{command: "swift-format", writes: paths, when: "-i --in-place", flags: "-r -p"},
	{command: "swift format", writes: paths, when: "-i --in-place", flags: "-r -p"},
	{command: "swiftlint lint", writes: pathsOrHere, when: "--fix --autocorrect"},
	{command: "swiftlint", writes: pathsOrHere, when: "--fix --autocorrect"},
	{command: "swift package init|add-dependency", file: "Package.swift"},
	{command: "swift package update", file: "Package.resolved", unless: "-n"},
	{command: "pod update", file: "Podfile.lock", in: "--project-directory"},
	{command: "dart|flutter format", writes: paths, unless: dartPrints, values: "-o --output", flags: "--set-exit-if-changed"},
	{command: "dart fix", writes: pathsOrHere, when: "--apply"},
	{command: "dart|flutter pub add|remove", file: "pubspec.yaml", unless: "-n", in: "-C"},
	{command: "dart|flutter pub upgrade|downgrade", file: "pubspec.lock", unless: "-n", in: "-C"},
	{command: "dart|flutter create", writes: folder, file: "pubspec.yaml"},
	{command: "mix format", writes: pathsOrHere, unless: "--check-formatted"},
	{command: "mix deps.update|deps.unlock", file: "mix.lock", unless: "--check-unused"},
	{command: "mix new|phx.new", writes: folder, file: "mix.exs"},
	{command: "zig fmt", writes: paths},
	{command: "gleam format", writes: pathsOrHere},
	{command: "stylua|nixfmt|nixpkgs-fmt|alejandra", writes: paths, unless: "-c"},

	// Shell, infrastructure and data
	{command: "shfmt", writes: paths, when: "-w --write", values: "-i -ln", flags: "-l -s -d -ci -bn -sr"},
	{command: "terraform|tofu fmt", writes: pathsOrHere, unless: "-write=false --write=false", flags: "-recursive -diff"},
	{command: "terraform|tofu providers lock", file: ".terraform.lock.hcl"},
	{command: "buf format", writes: pathsOrHere, when: "-w --write"},
	{command: "taplo fmt|format", writes: pathsOrHere},
	{command: "yamlfmt", writes: paths, unless: "-dry -lint -in -print_conf /dev/stdin"},
	{command: "sqlfluff fix|format", writes: pathsOrHere},
	{command: "codespell|typos", writes: pathsOrHere, when: "-w --write-changes", unless: "--diff"},
	{command: "pre-commit autoupdate", file: ".pre-commit-config.yaml", to: "-c --config"},

	// Downloaders. curl, wget, git clone and gh repo clone are simulated in package effects.
	{command: "gh|glab release|run download", in: "-D", to: "-O --output -p --pattern", values: "-R --repo"},
	{command: "gh gist clone", writes: clone},
	{command: "gh repo fork", writes: clone, when: "--clone"},
	{command: "hg clone", writes: clone},
	{command: "svn checkout|co", writes: clone},
	{command: "degit|tiged|giget *", writes: folder},
	{command: "aria2c *", in: "-d", unless: "-S --show-files", to: "-o --out"},
	{command: "http|https|xh", writes: output, to: "-o --output"},
	{command: "aws s3 cp|sync", writes: destination},
	{command: "gcloud storage cp|rsync", writes: destination, flags: "-r"},
	{command: "gsutil|rclone cp|rsync|copy|sync", writes: destination, unless: "-n", flags: "-m -r"},
	{command: "hf|huggingface-cli download", writes: output, in: "--local-dir"},

	// Launchers. Package bash follows npx, uv run, bundle exec and the like by itself, unless they have options before the subcommand.
	{command: "python|py -m", writes: nextTool, values: "-W -X"},
	{command: "uvx|pnpx|node|php|corepack|fvm|dotnet", writes: nextTool, unless: "-e -r -l -c", values: uvValues},
	{command: "uv tool run", writes: nextTool, values: uvValues},
	{command: "uv|pipx|poetry|pdm|hatch|rye|pixi run", writes: nextTool, in: "-C", values: uvValues},
	{command: "npm|composer|asdf|rbenv|pyenv exec", writes: nextTool, values: "-w --package"},
	{command: "pnpm|yarn|bun exec|dlx|x|run", writes: nextTool, in: "-C", values: "-F -p --package"},
	{command: "pnpm|yarn|bun", writes: nextTool, in: "-C", values: "-F"},
	{command: "go run|tool", writes: nextTool, unless: "-n", in: "-C", values: goValues + " -modfile"},
	{command: "rustup run *", writes: nextTool},
}
