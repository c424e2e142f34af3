package rules

import (
	"fmt"

	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/prose"
)

func checkStorage(e *model.Environment) {
	for _, b := range e.Buckets {
		archive, expire := b.Spec.ArchiveAfterDays, b.Spec.ExpireAfterDays
		switch {
		case b.Spec.Existing:
			refuseKeys(e, b.Path, "the bucket is made elsewhere, and so is its lifecycle", "archive_after_days", "expire_after_days")
		case archive > 0 && expire > 0 && expire <= archive:
			e.Source.Error("invalid-value", e.Source.Blame(b.Path.To("expire_after_days"), b.Path.To("archive_after_days")),
				fmt.Sprintf("Objects would expire after %s and be archived after %d. S3 refuses a rule that does not archive first.", prose.Count(expire, "day"), archive),
				"Make expire_after_days the larger, or drop one of the two.")
		}
	}
}
