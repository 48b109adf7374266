package check_test

import (
	"strings"
	"testing"

	"jarvis/agent/internal/check"
	. "jarvis/index/testkit"
)

func TestCoveredBy(t *testing.T) {
	type commands struct{ same, covering, neither []string }
	snapshot := snapshotOf(t, "")
	for command, cases := range map[string]commands{
		"go test ./a": {
			[]string{"go test ./a", "cd $ROOT && go test -v ./a/ 2>&1", "go test -count 1 './a'"},
			[]string{"go test ./...", "go test ./a/... ./b", "go test -race ./a", "go vet ./... && go test ./a", "go test ./a && echo ok"},
			[]string{
				"", "go test", "go test ./ab", "go test ./a | tail", "go test ./a || true", "go test ./a; echo $?", "go test ./a &", "! go test ./a",
				"go test -run X ./a", "go test ./a -short", "go test -count=0 ./a", "go test -c ./a", "GOFLAGS=-short go test ./a", "go test $X ./a",
				"cd b && go test ./...", "cd /elsewhere && go test ./a", "git stash && go test ./a", "echo go test ./a", "go test './a",
			},
		},
		"cd ./api && python3 -m pytest tests/test_a.py": {
			[]string{"cd $ROOT/api && python3 -m pytest -q ./tests/test_a.py"},
			[]string{"cd api && pytest tests/test_a.py", "cd api && python -m pytest -x", "cd api && pytest tests/"},
			[]string{"pytest", "cd api && pytest -k a", "cd api && pytest tests/test_a.py::test_one", "cd api && pytest --collect-only", "cd api && pytest --ignore tests"},
		},
		"npm test -- --run a.test.js": {[]string{"CI=1 npm run test -- a.test.js"}, []string{"npm test"}, []string{"npm test -- -t a", "npm test -- b.test.js", "bun test"}},
		"cargo test --offline -p a":   {[]string{"cargo test -p a"}, []string{"cargo test --workspace"}, []string{"cargo test", "cargo test -p a adds", "cargo test -p a --lib"}},
		"mvn -B -o test -Dtest=ATest": {[]string{"mvn -q test -Dtest=ATest"}, []string{"mvn clean test"}, []string{"mvn test -DskipTests", "mvn compile", "mvn test -Dtest=BTest"}},
		"make lint && make test":      {[]string{"make lint  &&  make test 2>&1"}, nil, []string{"make test", "make lint"}},
	} {
		c, _ := check.Custom(command).On(snapshot)
		for want, texts := range map[[2]bool][]string{{true, true}: cases.same, {true, false}: cases.covering, {false, false}: cases.neither} {
			for _, text := range texts {
				covered, same := c.CoveredBy(strings.ReplaceAll(text, "$ROOT", snapshot.Root()))
				Equal(t, []any{command, text, covered, same}, []any{command, text, want[0], want[1]})
			}
		}
	}
}
