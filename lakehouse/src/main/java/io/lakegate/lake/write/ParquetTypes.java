package io.lakegate.lake.write;

import com.google.common.io.ByteStreams;
import com.google.common.io.CountingOutputStream;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.duckdb.DuckDbSession;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.EdgeInterpolationAlgorithm;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.VariantType;
import org.jspecify.annotations.Nullable;

/**
 * Gives a file that DuckDB wrote the Parquet types that Iceberg prescribes, where DuckDB cannot
 * write them or would change the values: it has written bytes instead. Other columns are copied.
 */
final class ParquetTypes {
  /**
   * What becomes of one column's chunks.
   *
   * @param place among a row group's chunks in the old file
   * @param pages null if they stay as they are
   * @param ordered whether the least and the greatest bytes still mean anything
   */
  private record Leaf(int place, @Nullable PageRewrite pages, boolean ordered) {}

  private final Schema table;
  private final Iterator<SchemaElement> elements;
  private final List<SchemaElement> schema = new ArrayList<>();
  private final List<Leaf> leaves = new ArrayList<>();
  private int places;

  private ParquetTypes(Schema table, FileMetaData footer) {
    this.table = table;
    this.elements = footer.getSchema().iterator();
    SchemaElement root = elements.next();
    schema.add(root);
    children(root, 0, false, false);
  }

  /** Replaces the file, if the table has a column that needs it. */
  static void restore(DuckDbSession session, Path file, Schema table) {
    if (TypeUtil.find(table, ParquetTypes::isWrittenAsBytes) == null) {
      return;
    }
    Path aside = session.stagingFile();
    try {
      FileMetaData footer = ParquetFooter.read(file);
      new ParquetTypes(table, footer).copy(file, footer, aside, session::throwIfStopped);
      Files.move(aside, file, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      LocalFiles.deleteQuietly(aside);
    }
  }

  private static boolean isWrittenAsBytes(Type type) {
    return switch (type.typeId()) {
      case FIXED, VARIANT, GEOMETRY, GEOGRAPHY, UNKNOWN -> true;
      default -> false;
    };
  }

  private void children(SchemaElement group, int levels, boolean repeated, boolean variant) {
    boolean isStruct = group.getRepetition_type() != FieldRepetitionType.REPEATED;
    for (int left = group.getNum_children(); left > 0; left--) {
      SchemaElement child = elements.next();
      Type type = child.isSetField_id() ? table.findType(child.getField_id()) : null;
      // The column may get any type later, so no file may hold it. Only no group can be empty.
      if (type != null
          && type.typeId() == TypeID.UNKNOWN
          && isStruct
          && group.getNum_children() > 1) {
        group.setNum_children(group.getNum_children() - 1);
        places++;
      } else {
        add(child, type, levels, repeated, variant);
      }
    }
  }

  private void add(
      SchemaElement element, @Nullable Type type, int above, boolean inList, boolean inVariant) {
    schema.add(element);
    boolean optional = element.getRepetition_type() != FieldRepetitionType.REQUIRED;
    int levels = above + (optional ? 1 : 0);
    boolean repeated = inList || element.getRepetition_type() == FieldRepetitionType.REPEATED;
    LogicalType annotation = type == null ? null : annotation(type);
    if (annotation != null) {
      element.setLogicalType(annotation).unsetConverted_type();
    }
    if (!element.isSetType()) {
      children(element, levels, repeated, type != null && type.isVariantType());
      return;
    }
    PageRewrite pages = null;
    if (type instanceof Types.FixedType fixed) {
      element.setType(org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY);
      element.setType_length(fixed.length());
      pages = new PageRewrite(repeated, levels, false, fixed.length());
    } else if (inVariant && optional) {
      element.setRepetition_type(FieldRepetitionType.REQUIRED);
      pages = new PageRewrite(repeated, levels, true, 0);
    }
    leaves.add(new Leaf(places++, pages, annotation == null && !inVariant));
  }

  private static @Nullable LogicalType annotation(Type type) {
    if (type instanceof Types.GeometryType geometry) {
      return LogicalType.GEOMETRY(new GeometryType().setCrs(geometry.crs()));
    } else if (type instanceof Types.GeographyType geography) {
      return LogicalType.GEOGRAPHY(
          new GeographyType()
              .setCrs(geography.crs())
              .setAlgorithm(EdgeInterpolationAlgorithm.valueOf(geography.algorithm().name())));
    } else if (type.isVariantType()) {
      return LogicalType.VARIANT(new VariantType().setSpecification_version((byte) 1));
    }
    return type.typeId() == TypeID.UNKNOWN ? LogicalType.UNKNOWN(new NullType()) : null;
  }

  private void copy(Path from, FileMetaData footer, Path to, Runnable stop) throws IOException {
    try (FileChannel source = FileChannel.open(from);
        CountingOutputStream out =
            new CountingOutputStream(new BufferedOutputStream(Files.newOutputStream(to)))) {
      out.write(ParquetFooter.MAGIC.getBytes(StandardCharsets.US_ASCII));
      for (RowGroup group : footer.getRow_groups()) {
        stop.run();
        group.setFile_offset(out.getCount());
        List<ColumnChunk> chunks = new ArrayList<>();
        for (Leaf leaf : leaves) {
          ColumnChunk chunk = group.getColumns().get(leaf.place());
          copy(source, chunk, leaf, out);
          chunks.add(chunk);
        }
        group.setColumns(chunks).setTotal_compressed_size(out.getCount() - group.getFile_offset());
      }
      if (footer.isSetColumn_orders()) {
        footer.setColumn_orders(
            leaves.stream().map(leaf -> footer.getColumn_orders().get(leaf.place())).toList());
      }
      ParquetFooter.write(footer.setSchema(schema), out);
    }
  }

  private static void copy(FileChannel file, ColumnChunk chunk, Leaf leaf, CountingOutputStream out)
      throws IOException {
    ColumnMetaData column = chunk.getMeta_data();
    long start = ParquetFooter.start(column);
    InputStream in =
        new BufferedInputStream(
            ByteStreams.limit(
                Channels.newInputStream(file.position(start)), column.getTotal_compressed_size()));
    ParquetFooter.move(chunk, out.getCount() - start);
    if (leaf.pages() == null) {
      in.transferTo(out);
    } else {
      leaf.pages().copy(in, column, out);
    }
    if (!leaf.ordered() && column.isSetStatistics()) {
      PageRewrite.dropBounds(column.getStatistics());
    }
  }
}
