PREFIX ?= /usr/local
# sh and zsh leave the ~ of PREFIX=~/.local as it is.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))

# As cmd/jarvis/version.go has it from Go, which records no commit in a linked work tree, or under -buildvcs=false.
COMMIT := $(shell TZ=UTC git log -1 --no-show-signature --abbrev=12 --date=format-local:%Y%m%d%H%M%S --format=%cd-%h 2>/dev/null)
DIRTY := $(if $(shell git status --porcelain 2>/dev/null),+dirty)

# .ci/tools installs the linters, the editors and bubblewrap here.
SYSTEM_PATH := $(PATH)
export PATH := $(CURDIR)/.tools/bin:$(PATH)

# Without -fno-semantic-interposition, the C compiler inlines none of tree-sitter's small functions.
# Warnings are the bundled grammars'; `make lint` checks our own C.
export CGO_CFLAGS := -O2 -fno-semantic-interposition -DNDEBUG -w $(CGO_CFLAGS)

.PHONY: build demo test race lint e2e kills fuzz soak e2e-editors e2e-model surface fixtures page vsix dist bench install clean

build:
	go build -ldflags '-s -X main.commit=$(if $(COMMIT),$(COMMIT)$(DIRTY))' -o bin/jarvis ./cmd/jarvis

demo: build
	bin/jarvis demo

# `make lint` runs vet.
test:
	go test -vet=off ./...

# The same tests. Building SQLite for the race detector alone takes a minute.
race:
	go test -race -vet=off ./...

NODE_BIN := $(CURDIR)/editor-ext/vscode/node_modules/.bin
lint:
	golangci-lint run --build-tags e2e,editors,fixtures,locate,model
	go mod tidy -diff
	$(CC) -fsyntax-only -Wall -Wextra -Werror index/syntax/*.c
	shellcheck .ci/*
	go run ./lsp/wire/internal/typescript -check editor-ext/vscode/src/protocol.ts
	$(MAKE) -C editor-ext/vscode lint
	cd testdata/e2e/peers && $(NODE_BIN)/eslint --config $(CURDIR)/editor-ext/vscode/eslint.config.mjs . && $(NODE_BIN)/prettier --print-width 120 --check *.mjs
	$(MAKE) -C editor-ext/nvim lint
	ruff check --no-cache --line-length 120 agent/shadow
	ruff format --no-cache --line-length 120 --check agent/shadow
	mypy --strict --cache-dir /dev/null agent/shadow/sitecustomize.py
	CGO_ENABLED=0 GOOS=darwin go vet ./agent/shadow/internal/confine

# Adds what is newly offered to the lists in testdata/surface. It removes nothing.
surface:
	ADD_TO_SURFACE=1 go test -vet=off -count=1 -run '^TestSurface' ./cmd/jarvis/... ./daemon/client ./daemon/config ./daemon/web ./lsp

# Has this build write its stores and a change set into testdata/releases, once for each release.
fixtures: build
	go test -tags fixtures -vet=off -count=1 -run '^TestMakeFixtures$$' ./cmd/jarvis

# The web page is bundled into daemon/web/ui and committed, so that building needs no Node.
page:
	$(MAKE) -C editor-ext/vscode page

vsix: build
	$(MAKE) -C editor-ext/vscode vsix

dist: build
	.ci/dist

PEERS := testdata/e2e/peers
$(PEERS)/node_modules/.package-lock.json: $(PEERS)/package-lock.json
	cd $(PEERS) && npm ci

e2e: vsix dist $(PEERS)/node_modules/.package-lock.json
	$(MAKE) -C editor-ext/vscode test
	GOMODCACHE="$$(go env GOMODCACHE)" go test -tags e2e -count=1 -timeout 20m -run '^TestE2E' ./agent/shadow ./cmd/jarvis ./daemon/store ./index

# `make e2e` has a short form of the first, and CI of the second. See docs/reliability.md.
kills:
	go test -tags e2e -count=1 -timeout 1h -v -run '^TestE2EKills$$' ./cmd/jarvis -kills 200 -kill-seed $(or $(SEED),1)

fuzz:
	.ci/fuzz $(or $(FUZZ),30s) $(PACKAGES)

soak:
	go test -tags e2e -count=1 -timeout 0 -v -run '^TestSoak$$' ./cmd/jarvis -soak $(or $(SOAK),30m)

# Not in CI: the stock story in Helix and in Emacs, which is 1 GB. Needs tmux.
EDITOR_DIR ?= $(CURDIR)/.tools/editors
e2e-editors: $(EDITOR_DIR)/helix $(EDITOR_DIR)/emacs
	PATH='$(PATH):$(EDITOR_DIR)/helix/bin:$(EDITOR_DIR)/emacs/bin' go test -tags editors -count=1 -run '^TestStock' ./cmd/jarvis

$(EDITOR_DIR)/helix $(EDITOR_DIR)/emacs:
	micromamba create --yes --quiet --prefix '$@' --channel conda-forge $(@F)

# Not in CI: it downloads a small model, and runs it in llama.cpp and Ollama from conda-forge.
# Each has its own folder, since Ollama crashes on llama.cpp's libraries.
MODEL_DIR ?= $(CURDIR)/.models
e2e-model: $(MODEL_DIR)/llama.cpp $(MODEL_DIR)/ollama
	MODEL_DIR='$(MODEL_DIR)' PATH='$(MODEL_DIR)/llama.cpp/bin:$(MODEL_DIR)/ollama/bin:$(PATH)' \
		go test -tags model -count=1 -timeout 2h -v -run '^TestRealModel$$/($(VIA))' ./cmd/jarvis

$(MODEL_DIR)/llama.cpp $(MODEL_DIR)/ollama:
	micromamba create --yes --quiet --prefix '$@' --channel conda-forge '$(@F)=*=cpu*'

# Needs bubblewrap, ripgrep and Universal Ctags. The targets were set against Debian's last two, so the system's come first.
bench: build
	PATH='$(SYSTEM_PATH):$(CURDIR)/.tools/bin' go run ./cmd/bench $(BENCH)

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 bin/jarvis '$(DESTDIR)$(PREFIX)/bin/jarvis'

clean:
	rm -rf bin dist
