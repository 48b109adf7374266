# Needs stylua, selene, lua-language-server and nvim on the PATH.
LUA = lua ../../testdata/e2e

.PHONY: lint
lint:
	stylua --search-parent-directories --check $(LUA)
	selene --quiet $(LUA)
	logs=$$(mktemp -d) && trap 'rm -r "$$logs"' EXIT && \
	VIMRUNTIME=$$(nvim --clean --headless -c 'lua io.write(vim.env.VIMRUNTIME)' -c quit) \
	lua-language-server --check . --checklevel Warning --logpath "$$logs" --metapath "$$logs"
