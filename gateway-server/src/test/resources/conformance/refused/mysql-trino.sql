select json_extract(doc, 'tag') from misc
