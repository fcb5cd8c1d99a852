{ Plays the word game by the textbook: always guess the first word that is still possible. }
program WordSolver;

{$mode objfpc}{$H+}

type
  TWords = array of string;

function LettersInCommon(const Guess, Secret: string): Integer;
var
  Unused: array['a'..'z'] of Integer;
  Letter: Char;
begin
  Result := 0;
  for Letter := 'a' to 'z' do Unused[Letter] := 0;
  for Letter in Guess do Inc(Unused[Letter]);
  for Letter in Secret do
    if Unused[Letter] > 0 then
    begin
      Dec(Unused[Letter]);
      Inc(Result);
    end;
end;

function MatchingPositions(const Guess, Secret: string): Integer;
var
  I: Integer;
begin
  Result := 0;
  for I := 1 to Length(Guess) do
    if (I <= Length(Secret)) and (Guess[I] = Secret[I]) then Inc(Result);
end;

procedure PlayRound(Possible: TWords);
var
  Guess: string;
  Keyword: string[6];
  Common, Placed, Correct, Kept, I: Integer;
begin
  repeat
    Guess := Possible[0];
    WriteLn('GUESS ', Guess);
    Flush(Output); { without the flush, the referee never sees it }
    ReadLn(Keyword, Common, Placed, Correct); { RESULT x y correct }
    Kept := 0;
    for I := 1 to High(Possible) do
      if (LettersInCommon(Guess, Possible[I]) = Common) and (MatchingPositions(Guess, Possible[I]) = Placed) then
      begin
        Possible[Kept] := Possible[I];
        Inc(Kept);
      end;
    SetLength(Possible, Kept);
  until Correct = 1;
end;

var
  Words: TWords;
  Line: string;
  Count, I: Integer;
begin
  while not Eof do
  begin
    ReadLn(Line);
    if Pos('DICT ', Line) = 1 then
    begin
      ReadStr(Copy(Line, 6), Count);
      SetLength(Words, Count);
      for I := 0 to Count - 1 do ReadLn(Words[I]);
    end
    else if Pos('ROUND ', Line) = 1 then
      PlayRound(Copy(Words));
  end;
end.
