// </script><img src="x" onerror="console.log('read as markup')">
class Program
{
    static void Main()
    {
        string text = "</script><b>";
        /* A comment of
           two lines. */
        System.Console.WriteLine(text + "<!-- &amp; é😀");
    }
}
