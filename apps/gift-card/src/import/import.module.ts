import { Feature } from '@holdfast/service-host';
import { GiftImportController } from './import.controller';
import { ImportRow } from './import.entity';
import { Imports } from './import.rules';
import { Importer } from './importer';

@Feature({
  controllers: [GiftImportController],
  providers: [Importer],
  entities: [ImportRow],
  aggregates: [Imports],
  crashPoints: { 'after-import-chunk': 'Some cards of an import are staged, and the import is not activated yet.' },
})
export class ImportModule {}
