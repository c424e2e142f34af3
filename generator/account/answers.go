package account

import (
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"
)

// Pages collects every page of a list. The SDK's paginators take their client as an
// interface, which makes the linker keep every operation of the service.
func Pages[Page, Item any](fetch func(token *string) (*Page, error), open func(*Page) (items []Item, next *string)) ([]Item, error) {
	var all []Item
	var token *string
	for {
		page, err := fetch(token)
		if err != nil {
			return nil, err
		}
		items, next := open(page)
		all = append(all, items...)
		if token = next; aws.ToString(token) == "" {
			return all, nil
		}
	}
}

// Answered reports whether AWS answered with one of the error codes.
func Answered(err error, answers ...string) bool {
	answer, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains(answers, answer.ErrorCode())
}

// Reason words a failed call without the SDK's request ids and retry counts.
func Reason(err error) string {
	call, named := errors.AsType[*smithy.OperationError](err)
	answer, answered := errors.AsType[smithy.APIError](err)
	if named && answered {
		return call.Service() + " " + call.Operation() + " answered " + answer.ErrorCode()
	}
	return err.Error()
}
