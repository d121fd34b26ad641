<schema name="records" version="1.7">
  <fieldType name="text" class="solr.StrField"/>
  <fieldType name="number" class="solr.LongPointField"/>
  <field name="id" type="text" stored="true" required="true"/>
  <field name="_version_" type="number" indexed="false" stored="false"/>
  <uniqueKey>id</uniqueKey>
</schema>
