package spread

import (
	"fmt"
	"testing"

	. "jarvis/index/testkit"
)

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() { Contains(t, fmt.Sprint(recover()), "a bug") }()
	started := make(chan struct{})
	Each(2, 2, func(i int) {
		if i == 0 {
			<-started
			return
		}
		close(started)
		panic("a bug")
	})
}
