Quorate bundles these libraries, unchanged, in lib/. The source of each is on Maven Central, under the same coordinates.

Beside this file:
  ARTIFACT-VERSION/  the licence and notice files that a library's jar holds
  upstream/GROUP/    those that its project publishes, where the jar holds none
  texts/             the full text of the standard licences

<#list dependencyMap as entry>
<#assign library = entry.getKey()/>
${library.groupId}:${library.artifactId}:${library.version}
  ${(library.name)!library.artifactId}<#if library.url??>, ${library.url}</#if>
<#list entry.getValue() as licence>
  Licence: ${licence}
</#list>

</#list>
