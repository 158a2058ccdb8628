<?xml version="1.0" encoding="UTF-8"?>
<!-- Writes THIRD-PARTY.txt from the SBOM, so that the two list the same libraries. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:bom="http://cyclonedx.org/schema/bom/1.6">
  <xsl:output method="text" encoding="UTF-8"/>

  <xsl:template match="/">
    <xsl:text>The Retrofuse agent holds these libraries. The build has moved their classes to dev.retrofuse.shaded.

Beside this file, licenses/ has a folder for each library with its licences and notices, among them those of
the code that it bundles. A library with no folder is under licenses/Apache-2.0.txt, and its jar has no notice.

</xsl:text>
    <xsl:for-each select="bom:bom/bom:components/bom:component[bom:group != 'dev.retrofuse']">
      <xsl:sort select="bom:purl" lang="en"/>
      <xsl:value-of select="concat(bom:group, ':', bom:name, ':', bom:version, '&#10;')"/>
      <xsl:for-each select="bom:licenses/bom:license/*[self::bom:id or self::bom:name]">
        <xsl:value-of select="concat('    ', ., '&#10;')"/>
      </xsl:for-each>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
