JARVIS ?= ../../bin/jarvis
TARGET := $(shell node -p 'process.platform + "-" + process.arch')

.PHONY: lint page test vsix

lint: node_modules/.package-lock.json
	npm run lint

page: node_modules/.package-lock.json
	npm run page

test: node_modules/.package-lock.json
	npm test

vsix: node_modules/.package-lock.json
	rm -rf out
	npm run build
	install -m 755 $(JARVIS) out/jarvis
	../../.ci/notices >out/NOTICES-jarvis.txt
	npx vsce package --target $(TARGET) --no-dependencies --allow-missing-repository --skip-license --out jarvis.vsix

node_modules/.package-lock.json: package-lock.json
	npm ci
