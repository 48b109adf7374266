package guard

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

var plainPolicy = Policy{Root: "/home/u/src/shop", Home: "/home/u"}

// A listCase is a line of a file in testdata, with the policy of its section.
type listCase struct {
	policy     Policy
	want, text string
}

func readCases(t testing.TB, name string) []listCase {
	var cases []listCase
	policy := plainPolicy
	for line := range strings.Lines(Read(t, "testdata", name)) {
		word, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		text = strings.ReplaceAll(strings.TrimSpace(text), "⏎", "\n")
		switch word {
		case "":
		case "#":
			policy = plainPolicy
		case "+allow":
			policy.Allow = append(policy.Allow, text)
		case "+deny":
			policy.Deny = append(policy.Deny, text)
		case "+open":
			policy.Open = append(policy.Open, text)
		case "+root":
			policy.Root = text
		default:
			cases = append(cases, listCase{policy, word, text})
		}
	}
	return cases
}

func TestJudgeCommand(t *testing.T) {
	outcomes := map[string]struct {
		verdict Verdict
		layer   Layer
	}{
		"allow": {Allowed, AllowList}, "ask": {NeedsConsent, AllowList}, "outside": {NeedsConsent, Boundary},
		"block": {Refused, BlockList}, "secret": {Refused, Sensitive},
	}
	for _, c := range readCases(t, "commands.txt") {
		if got, want := c.policy.JudgeCommand(c.text), outcomes[c.want]; got.Verdict != want.verdict || got.Layer != want.layer {
			t.Errorf("%s %s: got %+v", c.want, c.text, got)
		}
	}
}

func TestJudgementDetails(t *testing.T) {
	for _, c := range []struct{ text, reason, rules, lasting string }{
		{"cd . && touch m", "`touch` is not on the allow list", "touch", ""},
		{"touch a; echo x > m", "`touch`", "", ""},
		{"echo x > m", "it writes to m", "", ""},
		{"git add . && git -C x commit -m y", "`git add`", "git add,git commit", "git add"},
		{"python3 -m pip install x", "`pip install`", "pip install", "pip install"},
		{"uv pip install x", "`uv pip install`", "uv pip install", "uv pip install"},
		{"npm run deploy -- x", "publish", "npm run deploy", ""},
		{"mvn clean deploy", "publish", "mvn clean deploy", ""},
		{"sed -i s/a/b/ m", "writes to m", "sed -i", ""},
		{"ruby -e 1", "inline code", "", ""},
		{"git branch; git stash list", "", "", ""},
		{"echo 'x", "does not parse", "", ""},
		{"cat .env", "[tools].open_files", "", ""},
		{"git reset --hard", "ask the user", "", "git reset"},
	} {
		got := plainPolicy.JudgeCommand(c.text)
		Contains(t, got.Reason, c.reason)
		Equal(t, strings.Join(got.Rules, ","), c.rules)
		Equal(t, got.Lasting, c.lasting)
	}
}

func TestACommandWithoutEndIsRefused(t *testing.T) {
	for _, text := range []string{
		`a='` + strings.Repeat("eval $a; ", 10) + `'; eval $a`,
		`a='eval ` + strings.Repeat(`"$a"`, 500) + `'; eval $a`,
		strings.Repeat(`cd $PWD/$PWD; `, 64),
	} {
		Equal(t, plainPolicy.JudgeCommand(text).Verdict, Refused)
	}
	const line = "go test ./cart ./tax 2>&1 | tail -n 20\n"
	longest := strings.Repeat(line, maxCommandBytes/len(line))
	Equal(t, plainPolicy.JudgeCommand(longest).Verdict, Allowed)
	Contains(t, plainPolicy.JudgeCommand(longest+line).Reason, "over 120 KiB", "fs_write")
}

func TestCheck(t *testing.T) {
	Check(t, Policy{Allow: []string{"npm run test:*"}, Deny: []string{"git push"}, Open: []string{"~/.npmrc"}}.Check())
	Fails(t, Policy{Allow: []string{"a && b"}, Deny: []string{" "}, Open: []string{"[x"}}.Check(), `"a && b"`, `" "`, `"[x"`, "leading words")
}

// checkRules holds a judgement to the promise of its Rules.
func checkRules(t *testing.T, p Policy, text string) {
	t.Helper()
	got := p.JudgeCommand(text)
	if (got.Verdict == Allowed) != (got.Reason == "") {
		t.Fatalf("%q: verdict and reason disagree: %+v", text, got)
	}
	if got.Rules == nil {
		return
	}
	p.Allow = slices.Concat(p.Allow, got.Rules)
	Check(t, p.Check())
	if again := p.JudgeCommand(text); again.Verdict != Allowed {
		t.Fatalf("%q with %q allowed: %+v", text, got.Rules, again)
	}
}

func TestSuggestedRulesAllow(t *testing.T) {
	cases := readCases(t, "commands.txt")
	for _, c := range cases {
		checkRules(t, c.policy, c.text)
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() string { return cases[random.IntN(len(cases))].text }
	joints := []string{" && ", " | ", "\n", "; env ", "; timeout 5 "}
	for range 3000 {
		checkRules(t, plainPolicy, pick()+joints[random.IntN(len(joints))]+pick())
	}
}

func FuzzJudgeCommand(f *testing.F) {
	for _, c := range readCases(f, "commands.txt") {
		f.Add(c.text)
	}
	policy := plainPolicy
	policy.Deny = []string{"git push", "docker * rm -f"}
	f.Fuzz(func(t *testing.T, text string) { checkRules(t, policy, text) })
}
