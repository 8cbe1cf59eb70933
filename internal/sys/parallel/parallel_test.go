package parallel

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestMapKeepsTheOrderAndPassesAPanicOn(t *testing.T) {
	t.Parallel()
	divide := func(n int) int { return 12 / n }
	if got := Map([]int{1, 2, 3, 4, 6}, divide); !slices.Equal(got, []int{12, 6, 4, 3, 2}) {
		t.Error(got)
	}
	defer func() {
		if r := recover(); !strings.Contains(fmt.Sprint(r), "divide by zero") {
			t.Errorf("recovered %v", r)
		}
	}()
	Map([]int{1, 0, 3}, divide)
}
