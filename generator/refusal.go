package generator

import (
	"errors"
	"fmt"
)

// ErrRefused marks a request that was understood and declined, as opposed to bad usage or failed I/O.
var ErrRefused = errors.New("refused")

type refusal struct{ error }

func (refusal) Is(target error) bool { return target == ErrRefused }

// Refuse returns an error that is ErrRefused and reads as the formatted text.
func Refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }
